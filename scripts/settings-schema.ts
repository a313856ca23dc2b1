// Writes the JSON schema of .ctxprof.json. A test fails when it is out of date.
import { writeFileSync } from 'node:fs';
import { jsonSchemaOfSettings } from './settings-json-schema';

writeFileSync('media/ctxprof.schema.json', `${JSON.stringify(jsonSchemaOfSettings(), null, 2)}\n`);
