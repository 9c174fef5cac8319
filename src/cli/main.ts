#!/usr/bin/env node
import { Command } from "commander";
import { addLogCommands } from "./log-commands.js";

const program = new Command("agent-guard");
addLogCommands(program);
await program.parseAsync();
