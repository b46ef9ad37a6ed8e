/* global PROGRAM, compileAside */

compileAside(PROGRAM).then((module) => PROGRAM.glue()({ module_or_path: module }));
