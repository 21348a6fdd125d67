// Prints what PuzzleScript's own engine says, as a JSON object a line, for puzzlescript_exactness.py.
//   node puzzlescript_engine_says.js DRIVER recorded     its recorded tests
//   node puzzlescript_engine_says.js DRIVER keys FILE... a digest of the board after each of 200 seeded keys
//   node puzzlescript_engine_says.js DRIVER bfs FILE...  the first shortest solution of each first level
'use strict';
const crypto = require('crypto'), fs = require('fs'), vm = require('vm');
const [driverPath, task, ...files] = process.argv.slice(2);
const driver = require(driverPath), engine = driver.load();
const KEYS = ['up', 'down', 'left', 'right', 'action'];
const say = object => fs.writeFileSync(1, JSON.stringify(object) + '\n');
const digest = text => crypto.createHash('md5').update(text).digest();

function whyLeftOut() {
  const rules = [...engine.state.rules, ...engine.state.lateRules].flat();
  const spawnsAtRandom = ({ replacement }) =>
    replacement && !(replacement.randomEntityMask.iszero() && replacement.randomDirMask.iszero());
  if (rules.some(rule => rule.isRandom || rule.patterns.flat().some(spawnsAtRandom))) return 'random';
  return 'realtime_interval' in engine.state.metadata ? 'real time' : null;
}

function recorded() {
  const tests = fs.readFileSync(driver.sourceDir() + '/tests/resources/testdata.js', 'utf8');
  for (const [name, [text, inputs, board, entry]] of vm.runInNewContext(tests + '; testdata')) {
    driver.compileGame(text);
    const messages = engine.state.levels.map(level => level.message !== undefined);
    say({ name, text, inputs, board, entry: Number(entry || 0), messages, left_out: whyLeftOut() });
  }
}

function randomKeys(file) {
  let game;
  try {
    game = driver.compileGame(fs.readFileSync(file, 'utf8'));
  } catch (error) {
    return say({ file, left_out: 'no game' });
  }
  if (game.errors.length || whyLeftOut()) return say({ file, left_out: whyLeftOut() || 'no game' });
  for (let level = 1; level <= game.levels.length; level++) {
    const keys = Array.from({ length: 200 }, (_, n) => KEYS[digest(`${level} ${n}`).readUInt32LE() % KEYS.length]);
    const { won, endless_again, start, boards } = driver.replay(game, level, keys);
    const digests = [start, ...boards].map(board => digest(JSON.stringify(board)).toString('hex'));
    say({ file, level, keys: keys.slice(0, boards.length), digests, won, endless: Boolean(endless_again) });
  }
}

function shortest(file) {
  const { status, moves } = driver.bfs(driver.compileGame(fs.readFileSync(file, 'utf8')), 1, 0.05);
  say({ file, status, moves });
}

// With $MILLISECONDS_EACH, a game that takes longer is left out.
function inTime(file) {
  global.play = () => (task === 'keys' ? randomKeys : shortest)(file);
  try {
    vm.runInThisContext('play()', { timeout: Number(process.env.MILLISECONDS_EACH) || undefined });
  } catch (error) {
    if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    driver.get('restarting = runrulesonlevelstart_phase = false');
    say({ file, left_out: 'too slow' });
  }
}

if (task === 'recorded') recorded();
else files.forEach(inTime);
