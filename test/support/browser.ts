import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The system's Chromium, or else the one that Playwright has downloaded. */
export function launchBrowser() {
  const installed = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = [process.env.CHROME_PATH ?? '', ...installed, chromium.executablePath()].find((path) =>
    existsSync(path),
  );
  return executablePath && chromium.launch({ executablePath, args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] });
}
