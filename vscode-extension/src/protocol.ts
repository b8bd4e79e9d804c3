/** What the server offers beyond the Language Server Protocol. */

import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export type Severity = "critical" | "high" | "medium" | "low";

export interface Finding {
  id: string;
  uri: string;
  range: Range;
  scope: "line" | "file" | "project";
  title: string;
  severity: Severity;
  confidence: number;
  flaggedBy: string;
  dispute: string | null;
}

export interface Listing {
  /** The most urgent of `total`, in priority order. */
  findings: Finding[];
  total: number;
  reviewed: boolean;
  problems: string[];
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
