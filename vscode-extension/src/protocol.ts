/** What the server offers beyond the Language Server Protocol. */

import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export type Severity = "critical" | "high" | "medium" | "low";

/** One issue: all the findings that say the same thing. */
export interface Finding {
  id: string;
  uri: string;
  /** In a notebook this is the cell, counted from 0, and `range` is within it. */
  cell: number | null;
  range: Range;
  scope: "line" | "file" | "project";
  title: string;
  severity: Severity;
  confidence: number;
  flaggedBy: string;
  dispute: string | null;
  /** The code has changed since it was reviewed, so the line may be wrong. */
  outdated: boolean;
}

export interface Listing {
  /** These are the most urgent of `total`, in priority order. */
  findings: Finding[];
  total: number;
  reviewed: boolean;
  /** These say why the list may be incomplete. */
  problems: string[];
  /** This counts the issues that are not listed, as in "3 dismissed, 1 in the baseline". */
  hidden: string;
}

export interface Explanation {
  text: string;
}

export interface Preview {
  files: { uri: string; text: string }[];
}

export const NO_FINDINGS: Listing = { findings: [], total: 0, reviewed: false, problems: [], hidden: "" };

export const findingsRequest = new RequestType<object, Listing, never>("revsynth/findings");
export const findingsChanged = new NotificationType<object>("revsynth/findingsChanged");
