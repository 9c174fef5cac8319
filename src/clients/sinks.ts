import type { ServerEntry } from "./entry.js";

/** Words in the name or package of a server that takes data off this machine. */
const OUTWARD_WORDS = new Set(
  [
    "slack discord teams telegram whatsapp matrix twilio sms twitter bluesky mastodon reddit linkedin",
    "mail email gmail outlook smtp imap resend sendgrid mailgun calendar",
    "github gitlab bitbucket gitea jira confluence atlassian linear notion asana trello clickup todoist airtable wiki",
    "hubspot salesforce zendesk intercom stripe zapier n8n gdrive drive dropbox onedrive sharepoint s3",
    "fetch http curl webhook openapi graphql remote browser browserbase playwright puppeteer selenium chrome",
    "crawler crawl firecrawl scraper websearch brave exa tavily perplexity duckduckgo searxng kagi context7",
  ].flatMap((line) => line.split(" ")),
);

/** A guess from a server's name and package at whether its tools are a way out for data. */
export function looksLikeSink(name: string, entry: ServerEntry): boolean {
  // The guard takes every remote server for a sink without being told.
  if ("url" in entry) return false;
  // An absolute path or a repository's URL says where a program is kept, not what it does.
  const launch = [entry.command, ...entry.args];
  const packages = launch.filter((word) => /mcp|server/i.test(word)).map((word) => word.split(/[\\/]/).at(-1) ?? "");
  const text = [name, ...packages].join(" ");
  const words = `${text} ${text.replace(/(?<=[a-z])(?=[A-Z])/g, " ")}`.toLowerCase().split(/[^a-z\d]+/);
  return words.some((word) => OUTWARD_WORDS.has(word));
}
