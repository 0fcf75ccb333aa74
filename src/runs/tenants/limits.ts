import { LegworkError } from "../../base/errors.ts";
import { createPace } from "../../base/pace.ts";
import type { Settings } from "../../base/settings.ts";
import { MB } from "../../base/units.ts";
import type { PaceLoad } from "../../store/paging.ts";
import type { Store } from "../../store/store.ts";
import type { TenantRow } from "../../store/tenants.ts";
import { OPERATOR } from "../../store/tenants.ts";
import { notFound } from "./principal.ts";
import type { TextMeter } from "./text-meter.ts";
import { createTextMeters } from "./text-meter.ts";

const USUAL_STORAGE = 5120 * MB;
/** Characters of pages that a tenant's runs may hold in memory. */
const TEXT_PER_BROWSER = 20_000_000;
/** How fast one tenant's large results and events are read back. */
const LOAD_BYTES_PER_SECOND = 30 * MB;

/** What holds for one tenant: the operator's word for it, or else the settings. */
export interface TenantLimits {
  browsers: number;
  storageBytes: number;
  storedBytes: number;
  maxRuns?: number;
  runTtlMs?: number;
}

/** Room that is set aside for a file while it arrives. Dispose of it once the file is stored. */
export interface Reservation extends Disposable {
  /** Throws unless the file may be `size` bytes long, of which `unwritten` are not on the disk yet. */
  ensure(size: number, unwritten?: number): void;
}

export interface Limits {
  of(tenantId: string): Promise<TenantLimits>;
  ofRow(tenant: TenantRow): TenantLimits;
  /** Throws `too_large` if the tenant has stored all that it may. */
  checkStorage(tenantId: string): Promise<void>;
  /** An upload leaves the disk's reserve alone. What a run saves may use half of that. */
  reserve(tenantId: string, kind: "upload" | "saved"): Promise<Reservation>;
  paceOf(tenantId: string): PaceLoad;
  meterFor(tenantId: string): TextMeter;
}

const inMb = (bytes: number): string => `${Number((bytes / MB).toFixed(1))} MB`;

function overLimit({ storageBytes, storedBytes }: TenantLimits): LegworkError {
  const message = `This key may store ${inMb(storageBytes)}, and has ${inMb(storedBytes)}, so there is no room for this.`;
  const advice = "Delete files, runs or jobs, or ask the operator to raise TENANT_MAX_STORAGE_MB.";
  return new LegworkError("too_large", `${message} ${advice}`, { limit: "storageMb" }).because("storage_limit");
}

export function createLimits(settings: Settings, store: Store): Limits {
  const { POOL_MAX, TENANT_MAX_STORAGE_MB } = settings;
  const pace = createPace(LOAD_BYTES_PER_SECOND);
  const arriving = new Set<{ tenantId: string; size: number }>();
  const isAllOnDisk = !settings.BUCKET_NAME && !settings.DATABASE_URL;
  const usualStorage = isAllOnDisk ? Math.min(USUAL_STORAGE, store.disk.space().total / 2) : USUAL_STORAGE;
  const ofTenants = {
    browsers: settings.TENANT_MAX_BROWSERS ?? Math.max(1, Math.floor((POOL_MAX * 3) / 4)),
    storageBytes: TENANT_MAX_STORAGE_MB ? TENANT_MAX_STORAGE_MB * MB : usualStorage,
  };
  const textOfTenants = TEXT_PER_BROWSER * Math.max(3, ofTenants.browsers);
  const ofOperator = { browsers: POOL_MAX, storageBytes: Number.POSITIVE_INFINITY };

  function ofRow({ id, limits, storedBytes }: TenantRow): TenantLimits {
    const usual = id === OPERATOR ? ofOperator : ofTenants;
    return {
      browsers: Math.min(POOL_MAX, limits.browsers ?? usual.browsers),
      storageBytes: limits.storageMb ? limits.storageMb * MB : usual.storageBytes,
      storedBytes,
      maxRuns: limits.maxRuns ?? settings.MAX_RUNS,
      runTtlMs: limits.runTtlMs ?? settings.RUN_TTL_MS,
    };
  }

  async function of(tenantId: string): Promise<TenantLimits> {
    const row = await store.tenants.find(tenantId);
    if (!row) throw notFound("key", tenantId);
    return ofRow(row);
  }

  function checkDisk(bytes: number, kind: "upload" | "saved"): void {
    const { free, reserve } = store.disk.space();
    if (free - bytes >= (kind === "upload" ? reserve : reserve / 2)) return;
    throw new LegworkError(
      "storage_failed",
      "The server's disk is too full for this file. Delete files, runs or jobs, then try again.",
    );
  }

  return {
    of,
    ofRow,
    async checkStorage(tenantId) {
      const limits = await of(tenantId);
      if (limits.storedBytes >= limits.storageBytes) throw overLimit(limits);
    },
    async reserve(tenantId, kind) {
      const limits = await of(tenantId);
      const own = { tenantId, size: 0 };
      // Those that end meanwhile are in neither the stored bytes that were read nor `arriving`, so they are kept here.
      const beside = new Set<{ size: number }>();
      arriving.add(own);
      return {
        ensure(size, unwritten = 0) {
          for (const other of arriving) if (other !== own && other.tenantId === tenantId) beside.add(other);
          const others = beside.values().reduce((sum, other) => sum + other.size, 0);
          const isOver = limits.storedBytes + others + size > limits.storageBytes;
          own.size = isOver ? 0 : Math.max(own.size, size);
          if (isOver) throw overLimit(limits);
          checkDisk(unwritten, kind);
        },
        [Symbol.dispose]: () => void arriving.delete(own),
      };
    },
    meterFor: createTextMeters((tenantId) => (tenantId === OPERATOR ? Number.POSITIVE_INFINITY : textOfTenants)),
    paceOf: (tenantId) => (bytes) => pace(tenantId, bytes),
  };
}
