import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fieldsOf, stringOf } from "../../base/fields.js";
import { filesEndingIn, isInside } from "../../base/paths.js";
import { claudeHome } from "../../hosts/claude-places.js";
import { readSettingsFiles, type SettingsFile } from "./entries.js";

/** A plugin's hooks are in `hooks/hooks.json`, in the files that its manifest names, or in the manifest itself. */
async function hookFilesOf(plugin: string): Promise<SettingsFile[]> {
  const manifests = await readSettingsFiles([join(plugin, ".claude-plugin/plugin.json")]);
  const named = manifests.flatMap(({ fields }) => [fields.hooks].flat().flatMap((path) => stringOf(path) ?? []));
  const files = await readSettingsFiles(["hooks/hooks.json", ...named].map((path) => resolve(plugin, path)));
  return [...manifests, ...files].map((file) => ({ ...file, plugin }));
}

/** The files that may hold the hooks of each installed plugin that Claude Code's settings enable. */
export async function pluginFiles(settings: SettingsFile[]): Promise<SettingsFile[]> {
  const enabled = Object.assign({}, ...settings.map(({ fields }) => fieldsOf(fields.enabledPlugins)));
  const [index] = await readSettingsFiles([join(claudeHome(), "plugins/installed_plugins.json")]);
  const folders = Object.entries(fieldsOf(index?.fields.plugins)).flatMap(([name, installs]) => {
    const usable = [installs]
      .flat()
      .map(fieldsOf)
      .find(({ projectPath }) => isInside(stringOf(projectPath) ?? "/", "."));
    return (enabled[name] && stringOf(usable?.installPath)) || [];
  });
  // A skill's folder that holds a manifest is a plugin too, and needs no install.
  const skills = filesEndingIn(join(claudeHome(), "skills"), "").filter((folder) =>
    existsSync(join(folder, ".claude-plugin")),
  );
  return (await Promise.all([...folders, ...skills].map(hookFilesOf))).flat();
}
