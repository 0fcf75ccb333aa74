import { Panel } from "../../panel/panel.tsx";
import { mount } from "../../ui/mount.tsx";
import { PairForm } from "../../ui/pair.tsx";

mount({ paired: Panel, unpaired: PairForm });
