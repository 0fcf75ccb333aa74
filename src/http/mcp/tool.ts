import type { CallToolResult } from "@modelcontextprotocol/server";
import type { z } from "zod";
import type { FileInfo, Legwork } from "../../client/index.ts";
import type { BrowserSlot } from "./browser-slot.ts";

export interface ToolContext {
  legwork: Legwork;
  slot: BrowserSlot;
  signal: AbortSignal;
  progress(message: string): void;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
  readOnly?: boolean;
  call(input: unknown, context: ToolContext): Promise<CallToolResult>;
}

export const tool = <Input>(
  about: Omit<Tool, "call"> & { input: z.ZodType<Input> },
  call: (input: Input, context: ToolContext) => Promise<CallToolResult>,
): Tool => ({ ...about, call: (input, context) => call(about.input.parse(input), context) });

export const textResult = (text: string, isError = false): CallToolResult => ({
  content: [{ type: "text", text }],
  isError,
});

export const fileLine = ({ name, type, size }: FileInfo): string => `${name} (${type}, ${size} bytes)`;
