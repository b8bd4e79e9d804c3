/** The count in the status bar. */

import * as vscode from "vscode";

import type { Listing } from "./protocol";

export function counted(total: number): string {
  return `${total.toLocaleString("en")} ${total === 1 ? "issue" : "issues"}`;
}

export function createStatus(): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem("revsynth.count", vscode.StatusBarAlignment.Left);
  item.name = "revsynth issues";
  return item;
}

export function showStatus(item: vscode.StatusBarItem, { total, reviewed, problems, hidden }: Listing): void {
  const isIncomplete = problems.length > 0;
  const icon = isIncomplete ? "warning" : total ? "list-ordered" : "check";
  item.text = `$(${icon}) ${counted(total)}`;
  item.command = total ? "revsynth.nextFinding" : "revsynth.findings.focus";
  const action = total ? "go to the next issue by priority" : "show the Issues view";
  item.tooltip = [`revsynth: ${action}`, hidden && `Not shown: ${hidden}`, ...problems].filter(Boolean).join("\n");
  if (reviewed || isIncomplete) {
    item.show();
  } else {
    item.hide();
  }
}
