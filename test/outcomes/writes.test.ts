import { playAll } from "./play.ts";
import everyday from "./scenarios/everyday.ts";
import guards from "./scenarios/guards.ts";
import readBack from "./scenarios/read-back.ts";
import refusals from "./scenarios/refusals.ts";
import twice from "./scenarios/twice.ts";

playAll(everyday, refusals, twice, guards, readBack);
