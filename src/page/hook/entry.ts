import { followActivity } from "./activity.ts";
import { CHANNEL, send } from "./channel.ts";
import { reportStructure } from "./structure.ts";

const line = document.createTextNode("");
followActivity(line);
reportStructure(line);
send(window, new MouseEvent(CHANNEL.hello, { relatedTarget: line }));
