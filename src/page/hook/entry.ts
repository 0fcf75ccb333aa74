import { followActivity } from "./activity.ts";
import { CHANNEL, send } from "./channel.ts";
import { standInForFilePickers } from "./file-pickers.ts";
import { reportInternals } from "./internals.ts";
import { reportStructure } from "./structure.ts";

const line = document.createTextNode("");
followActivity(line);
reportStructure(line);
reportInternals(line);
standInForFilePickers();
send(window, new MouseEvent(CHANNEL.hello, { relatedTarget: line }));
