name: rtk-conform gate
description: Checks the project's RTK against its lock, and shows a pull request's whole upgrade in the job summary.

inputs:
  working-directory:
    description: The folder that holds rtk-conform.toml.
    default: .
  rtk:
    description: The RTK to check, in place of the config's. Name a path here to run a binary that is no pinned release.
    default: ""
  run-probes:
    description: true runs the probes even if the lock holds none.
    default: "false"
  base:
    description: The commit, branch or tag to report the change from. By default, the base of the pull request or merge group.
    default: ""

# A script gets each input and event field through `env`. Inside `run`, GitHub would paste it in as shell code.
runs:
  using: composite
  steps:
    - name: See whether the job's Node can build rtk-conform
      id: job-node
      shell: bash
      run: |
        # The bundler needs Node 20.19, or 22.12 and later.
        fits='const [a, b] = process.versions.node.split(".").map(Number); a > 22 || b >= { 20: 19, 22: 12 }[a]'
        if command -v npm > /dev/null && [[ $(node -p "$fits" 2> /dev/null) == true ]]; then
          echo "fits=true" >> "$GITHUB_OUTPUT"
          exit
        fi
        # setup-node hides the job's programs from all later steps. These links will bring them back.
        links=$(mktemp -d "$RUNNER_TEMP/job-node.XXXXXX")
        for name in node npm npx corepack; do
          if path=$(command -v "$name"); then ln -s "$path" "$links/$name"; fi
        done
        echo "links=$links" >> "$GITHUB_OUTPUT"

    - if: steps.job-node.outputs.fits != 'true'
      uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
      with:
        node-version: 24
        package-manager-cache: false

    - name: Name this build of rtk-conform
      id: build
      shell: bash
      env:
        JOB_NODE_LINKS: ${{ steps.job-node.outputs.links }}
      run: |
        cd -P "$GITHUB_ACTION_PATH"
        # An action is fetched without its history, and a tag can move. So its sources stand for its commit.
        sources=$(find src package*.json tsconfig.json rolldown.config.js -type f | LC_ALL=C sort)
        {
          echo "node=$(node -p process.execPath)"
          echo "npm=$(command -v npm)"
          echo "folder=$PWD"
          echo "key=$(node --version)-$( (echo "$sources" && xargs cat <<< "$sources") | git hash-object --stdin)"
          # A job that uses the action twice builds it once.
          if [[ -e dist/cli/main.js && -d node_modules ]]; then echo "present=true"; fi
        } >> "$GITHUB_OUTPUT"
        if [[ $JOB_NODE_LINKS ]]; then echo "$JOB_NODE_LINKS" >> "$GITHUB_PATH"; fi

    - if: steps.build.outputs.present != 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: built
      with:
        path: |
          ${{ steps.build.outputs.folder }}/dist
          ${{ steps.build.outputs.folder }}/node_modules
        key: rtk-conform-${{ runner.os }}-${{ runner.arch }}-${{ steps.build.outputs.key }}

    - name: Build rtk-conform
      if: steps.build.outputs.present != 'true' && steps.built.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ steps.build.outputs.folder }}
      env:
        NPM: ${{ steps.build.outputs.npm }}
      run: |
        PATH=$(dirname "$NPM"):$PATH
        npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund
        npm run build
        npm prune --omit=dev --include=optional --ignore-scripts --no-audit --no-fund

    # The build is saved before the gate runs, so a red gate keeps it too.
    - if: steps.build.outputs.present != 'true' && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.build.outputs.folder }}/dist
          ${{ steps.build.outputs.folder }}/node_modules
        key: ${{ steps.built.outputs.cache-primary-key }}

    - name: Read the lock
      id: lock
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        NODE: ${{ steps.build.outputs.node }}
      run: |
        "$NODE" "$GITHUB_ACTION_PATH/scripts/action-outputs.js" >> "$GITHUB_OUTPUT"

    - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      id: cache
      with:
        path: ${{ steps.lock.outputs.releases }}
        key: rtk-${{ runner.os }}-${{ runner.arch }}-${{ steps.lock.outputs.digest }}

    - name: Find the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ASKED: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: |
        # In a container the checkout is another user's, and git would refuse to read it.
        git() { command git -c safe.directory='*' "$@"; }
        commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }
        base=${ASKED:-$EVENT_BASE}
        if [[ -z $base ]]; then exit; fi
        # A pull request is checked out as a merge into its base branch. The event may name an older commit of that
        # branch, and the report would then show an upgrade that another pull request made.
        if [[ -z $ASKED && $GITHUB_REF == refs/pull/*/merge && $(commit_of HEAD) == "$GITHUB_SHA" ]]; then
          base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
        fi
        if ! commit=$(commit_of "$base"); then
          # --depth would make a full clone shallow.
          depth=
          if [[ $(git rev-parse --is-shallow-repository) == true ]]; then depth=--depth=1; fi
          if git fetch --quiet --no-tags --no-recurse-submodules ${depth:+"$depth"} -- origin "$base"; then
            commit=$(commit_of FETCH_HEAD)
          fi
        fi
        # If the base cannot be had, the gate says so in its report, and still gives its verdict.
        echo "revision=${commit:-${base//[$'\r\n']/ }}" >> "$GITHUB_OUTPUT"

    - name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        NODE: ${{ steps.build.outputs.node }}
        BASE: ${{ steps.base.outputs.revision }}
        RTK: ${{ inputs.rtk }}
        RUN_PROBES: ${{ inputs.run-probes }}
        LOCK_HAS_PROBES: ${{ steps.lock.outputs.probes }}
      run: |
        if [[ ${RUN_PROBES:=false} != true && $RUN_PROBES != false ]]; then
          echo "::error::The input run-probes must be true or false."
          exit 2
        fi
        args=(gate)
        if [[ $RTK ]]; then args+=("--rtk=$RTK"); fi
        if [[ $BASE ]]; then args+=("--base=$BASE"); fi
        if [[ $RUN_PROBES == true || $LOCK_HAS_PROBES == true ]]; then args+=(--run-probes); fi
        # On GitHub Actions the gate writes the job summary and the annotations itself.
        "$NODE" "$GITHUB_ACTION_PATH/dist/cli/main.js" "${args[@]}"

    - if: always() && steps.cache.outcome == 'success' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.lock.outputs.releases }}
        key: ${{ steps.cache.outputs.cache-primary-key }}
