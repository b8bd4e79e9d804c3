/** Read-only pages: explanations, and suggestions as diffs. */

import * as path from "node:path";
import * as vscode from "vscode";

import type { Preview } from "./protocol";

interface Suggestion {
  edit: vscode.WorkspaceEdit;
  /** Of the documents that it was made for. */
  versions: Map<vscode.TextDocument, number>;
}

export class Pages implements vscode.TextDocumentContentProvider {
  static readonly scheme = "revsynth";
  private readonly pages = new Map<string, { text: string; suggestion?: Suggestion }>();
  private written = 0;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.pages.get(uri.query)?.text;
  }

  forget({ uri }: vscode.TextDocument): void {
    if (uri.scheme === Pages.scheme) {
      this.pages.delete(uri.query);
    }
  }

  async showText(name: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.add(name, text));
  }

  async showSuggestion({ files }: Preview): Promise<void> {
    const suggestion: Suggestion = { edit: new vscode.WorkspaceEdit(), versions: new Map() };
    for (const { uri, text } of files) {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
      const name = path.basename(document.fileName);
      const everything = document.validateRange(new vscode.Range(0, 0, document.lineCount, 0));
      suggestion.versions.set(document, document.version);
      suggestion.edit.replace(document.uri, everything, text);
      const page = this.add(name, text, suggestion);
      const title = `${name} (suggestion: ✓ applies it)`;
      await vscode.commands.executeCommand("vscode.diff", document.uri, page, title, { preview: files.length === 1 });
    }
  }

  async applySuggestion(page: vscode.Uri | undefined): Promise<void> {
    const suggestion = page && this.pages.get(page.query)?.suggestion;
    if (!suggestion || [...suggestion.versions].some(([each, version]) => each.isClosed || each.version !== version)) {
      void vscode.window.showWarningMessage("The code has changed since the preview, so it was left as it is.");
    } else if (await vscode.workspace.applyEdit(suggestion.edit)) {
      await closeSuggestions();
    }
  }

  private add(name: string, text: string, suggestion?: Suggestion): vscode.Uri {
    const query = String(++this.written);
    this.pages.set(query, { text, suggestion });
    return vscode.Uri.from({ scheme: Pages.scheme, path: `/${name}`, query });
  }
}

/** Each file takes the place of its diff, so that closing that does not ask to save it. */
async function closeSuggestions(): Promise<void> {
  for (const { tab, original } of suggestionTabs()) {
    await vscode.window.showTextDocument(original, { preview: false, viewColumn: tab.group.viewColumn });
  }
  // Opening a file renews the editor's list of tabs, and it does not know the earlier ones.
  await vscode.window.tabGroups.close(suggestionTabs().map(({ tab }) => tab));
}

function suggestionTabs(): { tab: vscode.Tab; original: vscode.Uri }[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) =>
      tab.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === Pages.scheme
        ? [{ tab, original: tab.input.original }]
        : [],
    );
}
