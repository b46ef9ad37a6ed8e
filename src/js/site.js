/* global PROGRAM, compileAside, workerScript */

compileAside(PROGRAM, workerScript("()=>{}")).then(([module, worker]) => {
  worker?.terminate();
  return PROGRAM.glue()({ module_or_path: module });
});
