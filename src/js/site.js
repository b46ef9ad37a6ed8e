/* global compileModule, glue */

compileModule().then((module) => glue()({ module_or_path: module }));
