// Finds the binary for this platform among those that the package holds.
'use strict';

const fs = require('node:fs');
const { join } = require('node:path');

/** @param {string} [lang] The language of the error, if there is no binary. */
exports.findBinary = (lang = process.env.OTHELLO_LANG) => {
  if (process.env.OTHELLO_BINARY) return process.env.OTHELLO_BINARY;
  const platform = `${process.platform}-${process.arch}`;
  const binary = join(__dirname, 'binaries', platform, process.platform === 'win32' ? 'othello.exe' : 'othello');
  if (fs.existsSync(binary)) return binary;
  throw new Error(
    lang === 'ja'
      ? `この othello-coverage には ${platform} 用のバイナリがありません。リリースの tarball をインストールするか、cargo で Othello をビルドして、そのパスを OTHELLO_BINARY に設定してください。`
      : `this copy of othello-coverage has no binary for ${platform}. Install the tarball of a release, or build Othello with cargo and set OTHELLO_BINARY to its path.`,
  );
};
