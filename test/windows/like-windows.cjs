// Loaded ahead of the product, for the two things that Wine does differently on a network share.
const fs = require('node:fs');

// Wine starts no process in a share, though one can move there.
if (process.env.START_FOLDER) process.chdir(process.env.START_FOLDER);

// Windows keeps a share's name in a real path, and Wine gives the folder behind it.
const native = fs.realpathSync.native;
fs.realpathSync.native = (path) => {
  const plain = fs.realpathSync(path);
  return plain.startsWith('\\\\') ? plain : native(path);
};
