// Shows the OpenAPI schema in Swagger UI.

const reference = document.getElementById("reference");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);

dark.addEventListener("change", followScheme);
followScheme();
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, defaultModelsExpandDepth: -1 });
