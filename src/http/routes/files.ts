import { z } from "zod";
import { invalid } from "../../base/errors.ts";
import { fileSchema } from "../../contract/actions.ts";
import { type Upload, uploadSchema } from "../../contract/files.ts";
import { deleted, deletedSchema, mapPage, pageQuerySchema, pageSchema } from "../../contract/lists.ts";
import type { Folder } from "../../runs/files/folder.ts";
import { sendAttachment } from "../attachments.ts";
import type { Api } from "../env.ts";
import { isMultipart } from "../input.ts";
import { signFile } from "../links.ts";
import { BINARY } from "../openapi.ts";
import { type Call, route } from "../route.ts";
import { receiveFile } from "../uploads.ts";

const RAW = { "application/octet-stream": { schema: BINARY } };
const ANY_TYPE = ["*/*"];

function addUploadRoutes(api: Api): void {
  const { files, context } = api.services;

  route(
    api,
    {
      method: "post",
      path: "/files",
      name: "uploadFile",
      summary: "Upload a file for runs to use",
      description: "Send a multipart form with `file`, or raw bytes with `?name=`. It is kept until you delete it.",
      audience: "token",
      idempotent: true,
      query: z.object({ name: z.string().min(1).max(255).optional() }),
      accepts: {
        "multipart/form-data": { schema: { type: "object", properties: { file: BINARY }, required: ["file"] } },
        ...RAW,
      },
      answer: uploadSchema,
      status: 201,
    },
    async ({ c, principal, query, once, sign }) => {
      if (!isMultipart(c) && !query.name)
        throw invalid("name", "Name the file with ?name=, or send it as the part `file` of a multipart form.");
      await using content = await receiveFile(c, context, isMultipart(c));
      const name = query.name ?? content.name ?? "";
      const request = [name, content.digest];
      return signFile(
        await once<Upload>((saveAnswer) => files.upload(principal, name, content, saveAnswer), request),
        sign,
      );
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/files",
      name: "listFiles",
      summary: "List uploads, newest first",
      audience: "token",
      query: pageQuerySchema(),
      answer: pageSchema(uploadSchema),
    },
    async ({ principal, query, sign }) =>
      mapPage(await files.listUploads(principal, query), (file) => signFile(file, sign)),
  );

  route(
    api,
    {
      method: "get",
      path: "/files/{id}/content",
      name: "getFileContent",
      summary: "Download an upload",
      audience: "link",
      produces: ANY_TYPE,
    },
    async ({ c, principal, param }) => {
      const { id, name } = await files.getUpload(principal, param("id"));
      return sendAttachment(c, await files.open(id, name));
    },
  );

  route(
    api,
    {
      method: "delete",
      path: "/files/{id}",
      name: "deleteFile",
      summary: "Delete an upload",
      audience: "token",
      answer: deletedSchema,
    },
    async ({ principal, param }) => {
      await files.removeUpload(principal, param("id"));
      return deleted(param("id"));
    },
  );
}

export function addFileRoutes(api: Api): void {
  const { files, runs, sessions, context } = api.services;

  const folderOf = ({ principal, param }: Call<"id">): Promise<Folder> => sessions.folderOf(principal, param("id"));
  addUploadRoutes(api);

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/files",
      name: "listSessionFiles",
      summary: "List a session's files, by name",
      audience: "token",
      query: pageQuerySchema(1000),
      answer: pageSchema(fileSchema),
    },
    async (call) => {
      const { ownerId } = await folderOf(call);
      return mapPage(await files.list(ownerId, call.query), (file) => signFile(file, call.sign));
    },
  );

  route(
    api,
    {
      method: "put",
      path: "/sessions/{id}/files/{name}",
      name: "putSessionFile",
      summary: "Give a session a file to upload",
      description: "The body is the file's bytes. It replaces any file of that name.",
      audience: "token",
      accepts: RAW,
      answer: fileSchema,
    },
    async (call) => {
      const folder = await folderOf(call);
      await using content = await receiveFile(call.c, context, false);
      return signFile(await files.put(folder, call.param("name"), content), call.sign);
    },
  );

  route(
    api,
    {
      method: "get",
      path: "/sessions/{id}/files/{name}",
      name: "getSessionFile",
      summary: "Download a session's file",
      audience: "link",
      produces: ANY_TYPE,
    },
    async (call) => sendAttachment(call.c, await files.open((await folderOf(call)).ownerId, call.param("name"))),
  );

  route(
    api,
    {
      method: "get",
      path: "/runs/{id}/files/{name}",
      name: "getRunFile",
      summary: "Download a run's file or screenshot",
      description: "It outlives the run's session.",
      audience: "link",
      produces: ANY_TYPE,
    },
    async ({ c, principal, param }) => {
      await runs.check(principal, param("id"));
      return sendAttachment(c, await files.open(param("id"), param("name")));
    },
  );
}
