/** The server does the commands' work. This supplies their arguments and shows their results. */

import * as vscode from "vscode";
import type { ExecuteCommandSignature } from "vscode-languageclient/node";

import type { Pages } from "./pages";
import type { Explanation, Finding, Preview } from "./protocol";

export async function execute(
  pages: Pages,
  command: string,
  given: unknown[],
  next: ExecuteCommandSignature,
): Promise<void> {
  const send = (...args: unknown[]) => next(command, args) as Thenable<unknown>;
  const active = vscode.window.activeTextEditor?.document;
  switch (command) {
    case "revsynth.reviewFile":
      // Reviewers read the file from disk.
      if (active?.uri.scheme !== "file") {
        void vscode.window.showInformationMessage("Open a file to review it.");
      } else if (!active.isDirty || (await active.save())) {
        await send(active.uri.toString());
      }
      break;
    case "revsynth.reviewStaged":
      await send(active?.uri.scheme === "file" ? active.uri.toString() : null);
      break;
    case "revsynth.dismiss": {
      const reason = await askWhy();
      if (reason) {
        await send(...subject(given), reason);
      }
      break;
    }
    case "revsynth.explain": {
      const explanation = (await send(...subject(given))) as Explanation | null;
      if (explanation) {
        await pages.showText("Explanation", explanation.text);
      }
      break;
    }
    case "revsynth.preview": {
      const preview = (await send(...given)) as Preview | null;
      if (preview) {
        await pages.showSuggestion(preview);
      }
      break;
    }
    default:
      await send();
  }
}

/** A code action gives the URI and the id; a row of the view gives its finding. */
function subject(given: unknown[]): unknown[] {
  const row = given[0] as Finding | string | undefined;
  return typeof row === "object" ? [row.uri, row.id] : given.slice(0, 2);
}

function askWhy(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: "Dismiss this finding",
    prompt: "The reason goes in the project's baseline file, for your team to see.",
    placeHolder: "Why is this not a problem?",
    ignoreFocusOut: true,
    validateInput: (reason) => (reason.trim() ? undefined : "Give a reason."),
  });
}
