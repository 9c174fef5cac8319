#!/usr/bin/env node
import { Command } from "commander";

await new Command("agent-guard").parseAsync();
