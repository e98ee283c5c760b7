// The build adds this to every part of the command line. The summary's code is then one file, where it would be
// fifty, and Node takes about a millisecond to load each.
import '../src/commands/summary/run.js';
