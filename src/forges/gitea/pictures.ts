import { z } from "zod";
import { type KeepPictures, PICTURE_NAME, withEach } from "../pictures.js";
import { deleting } from "../shared/failures.js";
import type { Pull } from "./pull.js";

const assetSchema = z.object({ id: z.int(), name: z.string(), browser_download_url: z.url() });

/** The summary's attachments, which only those who may read the repository can fetch. */
export function asAttachments({ client, repository }: Pull): KeepPictures {
  return async (pictures, { comment, perform, onKept }) => {
    const assets = `${repository}/issues/comments/${comment}/assets` as const;
    // This list has no pages.
    const present = (await client.ask(z.array(assetSchema), `GET ${assets}`)).filter(({ name }) =>
      PICTURE_NAME.test(name),
    );
    const wanted = new Set(pictures.map(({ name }) => name));
    for (const { name, browser_download_url } of present) if (wanted.has(name)) onKept(name, browser_download_url);
    for (const { id } of present.filter(({ name }) => !wanted.has(name))) {
      await perform({ what: "delete an old picture", run: () => deleting(client.send(`DELETE ${assets}/${id}`)) });
    }
    const missing = pictures.filter((picture) => !present.some(({ name }) => name === picture.name));
    await withEach(missing, (picture) => {
      const run = async (): Promise<void> =>
        onKept(
          picture.name,
          (await client.upload(assetSchema, `POST ${assets}`, "attachment", picture)).browser_download_url,
        );
      return perform({ what: "upload a picture", run });
    });
  };
}
