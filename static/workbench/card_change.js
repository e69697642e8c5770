// Shows how the card differs from the one that the person knew, and has them say that they have read it.

import { address, request } from "./api.js";
import { byId, make } from "./elements.js";
import { attempt } from "./polling.js";
import { hasTicket, showIdle, showOnly } from "./stage.js";

function difference({ what, before, after }) {
  const line = (word, tag, text) => text && make("dd", "", make("span", "hint", word), make(tag, "typed", text));
  return make("div", "", make("dt", "", what), line("Before", "del", before), line("Now", "ins", after));
}

/** `acknowledge` is given the version that was read. The page is then made anew, from the new card. */
export async function showCardChange(acknowledge) {
  if (byId("card-change").hidden) showIdle("The card has changed", "Loading the changes.");
  await attempt(async () => {
    const { version, changes } = await request(address("changes"));
    const none = make("div", "", make("dt", "", "Nothing that bears on labeling"), make("dd"));
    byId("changes").replaceChildren(...(changes.length ? changes.map(difference) : [none]));
    byId("acknowledge").onclick = () =>
      attempt(
        async () => {
          await acknowledge?.(version);
          location.reload();
        },
        () => showCardChange(acknowledge),
      );
    if (!hasTicket()) showOnly("card-change");
  });
}
