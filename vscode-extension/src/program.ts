/** Find the revsynth program. */

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "revsynth.exe" : "revsynth";
const VENV = path.join(".venv", process.platform === "win32" ? "Scripts" : "bin", NAME);
const INSTALLATION = 'To install it, run "pipx install ." or "uv tool install ." in a checkout of revsynth.';

/** The setting, else the `.venv` of a trusted folder or of its repository, else PATH. */
export function findProgram(): string | undefined {
  const setting = configuredPath();
  const folders = vscode.workspace.isTrusted ? workspaceFolders() : [];
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const under = (parents: string[], name: string) => parents.map((parent) => path.join(parent, name));
  if (!setting) {
    return [...under([...folders, ...folders.flatMap(repositoryOf)], VENV), ...under(onPath, NAME)].find(isProgram);
  }
  const name = setting.replace(/^~(?=[\\/])/, os.homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  const starts = path.basename(name) === name ? onPath : folders;
  return (path.isAbsolute(name) ? [name] : under(starts, name)).find(isProgram);
}

/** Whether someone would miss revsynth in this window. */
export function isExpected(): boolean {
  const signs = workspaceFolders()
    .flatMap((folder) => [folder, ...repositoryOf(folder)])
    .flatMap((folder) => [".revsynth", "revsynth.toml"].map((name) => path.join(folder, name)));
  const reports = vscode.workspace.getConfiguration("revsynth").get<string[]>("reports", []);
  return Boolean(configuredPath()) || reports.length > 0 || signs.some((sign) => fs.existsSync(sign));
}

export async function showInstallation(): Promise<void> {
  const setting = configuredPath();
  const where = setting ? `at ${setting}` : vscode.workspace.isTrusted ? "in .venv or on PATH" : "on PATH";
  const choice = await vscode.window.showWarningMessage(
    `revsynth was not found ${where}. ${INSTALLATION}`,
    "Set Its Path",
    "Try Again",
  );
  if (choice === "Set Its Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "revsynth.path");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("revsynth.restart");
  }
}

function configuredPath(): string {
  return vscode.workspace.getConfiguration("revsynth").get("path", "").trim();
}

function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

/** The top of the repository that `folder` is a part of. As git does, this ignores one that another user owns. */
function repositoryOf(folder: string): string[] {
  const status = fs.statSync(path.join(folder, ".git"), { throwIfNoEntry: false });
  if (status) {
    return status.uid === process.getuid?.() ? [folder] : [];
  }
  return path.dirname(folder) === folder ? [] : repositoryOf(path.dirname(folder));
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
