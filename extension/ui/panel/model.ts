// The model's settings. They live in the host, which never gives the key back.
import { Failure, messageOf } from "../../shared/failure.ts";
import { say } from "../../shared/i18n.ts";
import type { ModelChoice, ModelView } from "../../shared/wire.gen.ts";
import { element } from "../dom.ts";
import { call } from "./background.ts";
import type { Tone } from "./verdict.ts";

export class ModelForm {
  private readonly form = element<HTMLFormElement>("#model-view");
  private readonly baseUrl = element<HTMLInputElement>("#base-url");
  private readonly name = element<HTMLInputElement>("#model-name");
  private readonly key = element<HTMLInputElement>("#api-key");
  private stored: ModelView | undefined;
  private edited = false;
  /** Counts reports, so that a slow test cannot speak for what has been typed since. */
  private reports = 0;
  /** Whether the report is that there was no host. */
  private wasOffline = false;

  constructor(private readonly changed: () => void) {
    this.form.oninput = () => {
      this.edited = true;
      this.report("", "plain");
      this.describeKey();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      void this.save(this.choice());
    };
    element("#test").onclick = () => this.form.reportValidity() && this.test();
    element("#remove-key").onclick = () => {
      this.key.focus();
      if (this.stored) void this.save({ baseUrl: this.stored.baseUrl, model: this.stored.model, apiKey: "" });
    };
  }

  /** False also while the host has not said. */
  get isMissing(): boolean {
    return this.stored !== undefined && !(this.stored.baseUrl && this.stored.model);
  }

  async refresh(): Promise<void> {
    // Saving or testing names whatever is wrong with the host or its settings.
    const stored = await call("getModel", {}).catch(() => undefined);
    if (!stored) return;
    if (this.wasOffline) this.report("", "plain");
    this.show(stored);
  }

  private choice(): ModelChoice {
    return {
      baseUrl: this.baseUrl.value.trim(),
      model: this.name.value.trim(),
      apiKey: this.key.value.trim() || undefined,
    };
  }

  private async save(choice: ModelChoice): Promise<void> {
    try {
      const stored = await call("setModel", choice);
      this.edited = false;
      this.show(stored);
      this.report(say("saved"), "good");
    } catch (thrown) {
      this.reportFailure(thrown);
    }
  }

  private async test(): Promise<void> {
    this.report(say("testing"), "plain");
    const reports = this.reports;
    try {
      const { usable, ms } = await call("testModel", this.choice());
      if (reports !== this.reports) return;
      if (usable) this.report(say("testPassed", String(ms)), "good");
      else this.report(say("testUnusable"), "bad");
    } catch (thrown) {
      if (reports === this.reports) this.reportFailure(thrown);
    }
  }

  private show(stored: ModelView): void {
    this.stored = stored;
    if (!this.edited) [this.baseUrl.value, this.name.value, this.key.value] = [stored.baseUrl, stored.model, ""];
    this.describeKey();
    this.changed();
  }

  private describeKey(): void {
    const bare = (url = "") => url.trim().replace(/\/+$/, "");
    const moved = bare(this.baseUrl.value) !== bare(this.stored?.baseUrl);
    element("#key-note").textContent = say(!this.stored?.hasKey ? "keyNone" : moved ? "keyDropped" : "keyStored");
    element("#remove-key").hidden = !this.stored?.hasKey || moved;
  }

  private reportFailure(thrown: unknown): void {
    const offline = thrown instanceof Failure && thrown.code === "no_browser";
    this.report(offline ? say("notConnected") : messageOf(thrown), "bad");
    this.wasOffline = offline;
  }

  private report(text: string, tone: Tone): void {
    const status = element("#model-status");
    this.reports++;
    this.wasOffline = false;
    status.textContent = text;
    status.dataset.tone = tone;
  }
}
