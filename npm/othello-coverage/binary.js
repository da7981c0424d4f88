// Finds the binary, which comes in a package of its own for each platform.
'use strict';

exports.findBinary = () => {
  const name = `othello-coverage-${process.platform}-${process.arch}`;
  try {
    return process.env.OTHELLO_BINARY || require.resolve(`${name}/othello${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    throw new Error(
      `Othello's binary is missing: the package ${name} is not installed. Install again with optional dependencies, and with a lock file that lists it. ` +
        'If there is no such package, build Othello with cargo, and set OTHELLO_BINARY to its path.',
    );
  }
};
