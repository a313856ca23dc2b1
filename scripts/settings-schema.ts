// Writes the JSON schema of .ctxprof.json. A test fails when it is out of date.
import { writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { SETTINGS_SCHEMA } from '../src/engine/settings-schema';

writeFileSync('media/ctxprof.schema.json', `${JSON.stringify(toJsonSchema(SETTINGS_SCHEMA), null, 2)}\n`);
