/** The server does these commands' work. This supplies their arguments and shows their results. */

import * as vscode from "vscode";

import type { Pages } from "./pages";
import type { Explanation, Finding, Preview } from "./protocol";
import type { Server } from "./server";

/** A code action gives the URI and the id; a row of the view gives its issue. */
type Subject = [uri: string, id: string] | [row: Finding];

export function serverCommands(server: Server, pages: Pages) {
  return {
    reviewFile: async () => {
      const file = activeFile();
      if (!(await server.isReady())) {
        return;
      }
      if (file === undefined) {
        void vscode.window.showInformationMessage("Open a file to review it.");
      } else if (!file.isDirty || (await file.save())) {
        // Reviewers read the file from disk.
        await server.execute("reviewFile", file.uri.toString());
      }
    },
    reviewStaged: () => server.execute("reviewStaged", activeFile()?.uri.toString() ?? null),
    cancelReview: () => server.execute("cancelReview"),
    dismiss: async (...subject: Subject) => {
      const reason = await askWhy();
      if (reason) {
        await server.execute("dismiss", ...uriAndId(subject), reason);
      }
    },
    explain: async (...subject: Subject) => {
      const explanation = (await server.execute("explain", ...uriAndId(subject))) as Explanation | null;
      if (explanation) {
        await pages.showText("Explanation", explanation.text);
      }
    },
    preview: async (...given: unknown[]) => {
      const preview = (await server.execute("preview", ...given)) as Preview | null;
      if (preview) {
        await pages.showSuggestion(preview);
      }
    },
  };
}

function activeFile(): vscode.TextDocument | vscode.NotebookDocument | undefined {
  const { activeNotebookEditor, activeTextEditor } = vscode.window;
  return [activeNotebookEditor?.notebook, activeTextEditor?.document].find((file) => file?.uri.scheme === "file");
}

function uriAndId([first, id]: Subject): unknown[] {
  return typeof first === "object" ? [first.uri, first.id] : [first, id];
}

function askWhy(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: "Dismiss this issue",
    prompt: "The reason goes in the project's baseline file, for your team to see.",
    placeHolder: "Why is this not a problem?",
    ignoreFocusOut: true,
    validateInput: (reason) => (reason.trim() ? undefined : "Give a reason."),
  });
}
