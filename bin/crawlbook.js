#!/usr/bin/env node
import '../dist/server/commands/main.js';
