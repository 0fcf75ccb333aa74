#!/usr/bin/env bun
import { version } from "../package.json";
import { findChrome } from "./browser/find-chrome.ts";
import { runCli } from "./cli/program.ts";
import { startDemoSite } from "./demo/site.ts";
import { configureOwnCalls } from "./net/network.ts";

await runCli(
  {
    version,
    findChrome,
    startDemoSite,
    configureOwnCalls,
    describeDestinations: async (settings) => (await import("./models/destinations.ts")).describeDestinations(settings),
    startApp: async (settings, options) => (await import("./app.ts")).startApp(settings, options),
    serveMcpOnStdio: async (legwork) => (await import("./http/mcp/stdio.ts")).serveMcpOnStdio(legwork),
    backUp: async (settings, folder) => (await import("./store/backup.ts")).backUp(settings, folder),
    restore: async (settings, folder) => (await import("./store/backup.ts")).restore(settings, folder),
    async rotateSecret(settings, options) {
      const { lockMachine, machineName } = await import("./runs/cluster/machines.ts");
      using _lock = lockMachine(settings.DATA_DIR, machineName(settings, false));
      return await (await import("./store/rotation.ts")).rotateSecret(settings, options);
    },
    probeModels: async (settings) => (await import("./models/probe.ts")).probeModels(settings),
  },
  process.argv,
);
// A model's kept-alive connection or a pending question must not hold a finished command open.
process.exit();
