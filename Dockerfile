FROM python:3.11-slim AS build
RUN python -m venv /opt/goldgate
WORKDIR /source
COPY requirements.txt .
RUN /opt/goldgate/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/goldgate/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group goldgate && install -d -o goldgate -g goldgate -m 700 /var/lib/goldgate
COPY --from=build /opt/goldgate /opt/goldgate
ENV PATH=/opt/goldgate/bin:$PATH GOLDGATE_HOME=/var/lib/goldgate
USER goldgate
WORKDIR /var/lib/goldgate
EXPOSE 8000
CMD ["goldgate", "serve", "--host", "0.0.0.0"]
