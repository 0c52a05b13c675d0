import { z } from "zod";
import { type KeepPictures, withEach } from "../pictures.js";
import type { MergeRequest } from "./merge-request.js";

/** In a note, GitLab reads this path as one below the project. */
const UPLOAD = /^\/uploads\/[\da-f]+\/([\w.-]+)$/;
const uploadSchema = z.object({ url: z.string().regex(UPLOAD) });

/** The project's uploads. Listing or deleting them takes the Maintainer role, so the marker remembers them. */
export function asUploads({ client, project }: MergeRequest): KeepPictures {
  // For another try at a summary that could not be written.
  const uploaded = new Map<string, string>();
  return async (pictures, { earlier, perform, onKept }) => {
    const urlOf = (name: string): string | undefined =>
      UPLOAD.exec(earlier[name] ?? "")?.[1] === name ? earlier[name] : uploaded.get(name);
    for (const { name } of pictures) {
      const url = urlOf(name);
      if (url) onKept(name, url);
    }
    const missing = pictures.filter(({ name }) => !urlOf(name));
    await withEach(missing, (picture) => {
      const run = async (): Promise<void> => {
        const { url } = await client.upload(uploadSchema, `POST ${project}/uploads`, "file", picture);
        uploaded.set(picture.name, url);
        onKept(picture.name, url);
      };
      return perform({ what: "upload a picture", run });
    });
  };
}
