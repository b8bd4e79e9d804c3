/** Wiring. What issues there are, and where, is the server's business. */

import * as vscode from "vscode";

import { serverCommands } from "./commands";
import { Pages } from "./pages";
import { showInstallation } from "./program";
import type { Finding } from "./protocol";
import { Server } from "./server";
import { createStatus, showStatus } from "./status";
import { FindingsView } from "./view";

const GROUPED = "groupedByFile";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("revsynth", { log: true });
  const [view, status, pages] = [new FindingsView(), createStatus(), new Pages()];
  const server = new Server(log, (listing) => {
    view.show(listing);
    showStatus(status, listing);
  });
  const group = (byFile: boolean) => {
    view.group(byFile);
    return context.workspaceState.update(GROUPED, byFile);
  };
  const commands = {
    ...serverCommands(server, pages),
    nextFinding: () => view.step(1),
    previousFinding: () => view.step(-1),
    openFinding: (finding: Finding) => view.open(finding),
    applySuggestion: (page = vscode.window.activeTextEditor?.document.uri) => pages.applySuggestion(page),
    groupByFile: () => group(true),
    listByPriority: () => group(false),
    restart: () => server.restart(),
    showInstallation,
    showLog: () => {
      log.show();
    },
  };
  context.subscriptions.push(
    log,
    view,
    status,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`revsynth.${name}`, run)),
    vscode.workspace.registerTextDocumentContentProvider(Pages.scheme, pages),
    vscode.workspace.onDidCloseTextDocument(pages.forget.bind(pages)),
    vscode.workspace.onDidGrantWorkspaceTrust(commands.restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("revsynth")) {
        await (event.affectsConfiguration("revsynth.path") ? server.restart() : server.settingsChanged());
      }
    }),
  );
  view.group(context.workspaceState.get(GROUPED, false));
  running = server;
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
