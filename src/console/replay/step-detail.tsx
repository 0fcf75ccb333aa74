import { type ReactNode, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { describeDuration, describeStep, describeUsage } from "../../client/describe.ts";
import type { FileInfo, Step } from "../../client/index.ts";
import { useApi } from "../api.ts";
import { BrowserFrame } from "../live/browser-frame.tsx";
import { Caption, Card, Code, Empty, Pairs, Pending } from "../ui/layout.tsx";

const MARK_MARGIN = 4;

function dataUrlOf(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Fetched with the key, since the signature on a stored step's link may have expired. */
function MarkedScreenshot({ file, box }: { file: FileInfo; box: Step["box"] }): ReactNode {
  const { files } = useApi().legwork;
  const load = async (): Promise<string> => dataUrlOf(await files.download(file));
  const { data, error, isLoading } = useSWRImmutable<string, Error>(file.url, load, { keepPreviousData: true });
  const [size, setSize] = useState<string>();
  if (!data || error) return <Pending error={error} />;
  return (
    <div className="relative">
      <img
        src={data}
        alt="The page at this step"
        className="w-full"
        onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} ${image.naturalHeight}`)}
      />
      {box && size && !isLoading && (
        <svg role="img" aria-label="The target" viewBox={`0 0 ${size}`} className="absolute inset-0 size-full">
          <rect
            x={box.x - MARK_MARGIN}
            y={box.y - MARK_MARGIN}
            width={box.width + 2 * MARK_MARGIN}
            height={box.height + 2 * MARK_MARGIN}
            rx="10"
            className="fill-[#e2561b]/10 stroke-4 stroke-[#e2561b]"
          />
        </svg>
      )}
    </div>
  );
}

interface StepDetailProps {
  step: Step;
  /** What the model saw when it chose this step, which it may have done along with earlier ones. */
  snapshot: string | undefined;
  controls: ReactNode;
}

export function StepDetail({ step, snapshot, controls }: StepDetailProps): ReactNode {
  const { screenshot, box, result, usage } = step;
  const texts = { "What it returned": result.ok ? result.text : undefined, "What the model saw": snapshot };
  return (
    <>
      <BrowserFrame url={step.url} controls={controls}>
        {screenshot ? (
          <MarkedScreenshot file={screenshot} box={box} />
        ) : (
          <Empty icon="globe" title="No screenshot of this step">
            Choose screenshots “Of every step” under More options to keep them all.
          </Empty>
        )}
      </BrowserFrame>
      <Card className="grid gap-2 p-4">
        <Caption>
          Action · {step.specialist} · {describeDuration(step.durationMs)}
          {usage && ` · ${describeUsage(usage)}`}
        </Caption>
        <p className="wrap-anywhere font-medium">{describeStep(step)}</p>
        <Pairs pairs={Object.entries(step.values ?? {})} />
        <details>
          <summary className="w-fit text-muted text-xs">As the API has it</summary>
          <Code value={JSON.stringify(step.action)} />
        </details>
        {Object.entries(texts).map(
          ([title, text]) =>
            text && (
              <div key={title} className="mt-1 grid gap-2">
                <Caption>{title}</Caption>
                <Code value={text} />
              </div>
            ),
        )}
      </Card>
    </>
  );
}
