#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { run } from './run.js';

await run(process, fileURLToPath(new URL('kit', import.meta.url)));
