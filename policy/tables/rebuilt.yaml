# What a tool makes again, so that deleting or overwriting it loses nothing.
# A key is a glob for a name, or a path from `~/` or `/`. One that ends in a slash is for folders only.
#
# when   always      wherever it lies
#        untracked   in a project, unless git tracks it or files in it
#        ignored     the same, and git ignores it
#        never       it is somebody's data, whatever another entry says
# marks  the folder that holds a file of this name is meant

"{node_modules,bower_components,jspm_packages,.pnpm-store,site-packages,__pypackages__}/": {when: always}
"{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.hypothesis,.tox,.nox,.pyre,.pytype,.eggs,*.egg-info}/": {when: always}
"{.next,.nuxt,.svelte-kit,.astro,.docusaurus,.angular,.expo,.turbo,.vite,.nyc_output,.output}/": {when: always}
"{.cache,.*-cache,.*_cache,.dart_tool,.stack-work,.ipynb_checkpoints,DerivedData,CMakeFiles}/": {when: always}
"{*.pyc,*.pyo,*.tsbuildinfo,.eslintcache,.stylelintcache,.coverage,.DS_Store,Thumbs.db}": {when: always}
"{pyvenv.cfg,CACHEDIR.TAG,CMakeCache.txt}": {when: always, marks: true}

"{build,_build,.build,dist,dist-newstyle,target,obj,cmake-build-*,zig-out,bazel-*,_site,storybook-static}/": {when: untracked}
"{.venv,venv,.gradle,Pods,.terraform,coverage,htmlcov,playwright-report,test-results}/": {when: untracked}
"*.{log,o,class,orig,rej,tmp,pid,gcda,gcno}": {when: untracked}
"{coverage.{out,xml,json,html},.coverage.*,lcov.info,junit.xml,nohup.out}": {when: untracked}
"{package-lock.json,yarn.lock,pnpm-lock.yaml,bun.lock,bun.lockb,uv.lock,poetry.lock,Cargo.lock,go.sum,Gemfile.lock,composer.lock}": {when: untracked}

"{out,bin,lib,es,esm,cjs,site,public,Debug,Release,gen,generated,__generated__,build-*,dist-*,*-dist}/": {when: ignored}
"{vendor,deps,.bundle,.yarn,.nx,.direnv,.serverless,.aws-sam,cdk.out,cache,tmp,temp,.tmp,log,logs}/": {when: ignored}
"*.{log.[0-9]*,out,prof,map,min.js,min.css,d.ts,a,so,dylib,dll,exe,obj,pdb,wasm,jar,war,whl,test,aux,toc,swp}": {when: ignored}

"~/{.npm,.pnpm-store,.node-gyp,.yarn/{berry/,}cache,.bun/install/cache,.local/share/pnpm/store}": {when: always}
"~/{.cargo/{registry,git},.rustup/{downloads,tmp},go/pkg,.m2/repository,.gradle/{caches,wrapper,daemon},.ivy2/cache,.nuget/packages,.ccache}": {when: always}
"~/{Library/Caches,.composer/cache,.conda/pkgs,.gem/specs,.virtualenvs,.local/share/virtualenvs}": {when: always}
"~/.claude/{teams,tasks,todos,shell-snapshots}": {when: always}
"/var/cache": {when: always}
