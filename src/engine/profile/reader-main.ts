import { FileReader, type FileJob } from './read-file';

// A process that reads traces for a profile, one at a time. It ends with the process that started it.

const reader = new FileReader();
process.on('disconnect', () => process.exit());
process.on(
  'message',
  (job: FileJob) => void reader.read(job).then((result) => process.send?.(result, () => {})),
);
