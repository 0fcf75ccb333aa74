import { playAll } from "./play.ts";
import trees from "./scenarios/trees.ts";

playAll(trees);
