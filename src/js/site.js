/* global PROGRAM, compileModule */

compileModule(PROGRAM).then((module) => PROGRAM.glue()({ module_or_path: module }));
