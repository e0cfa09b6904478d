// How the overlay looks.

export const PRESENCE_CSS = `
[popover] { user-select: none }
.concealed { opacity: 0 }

.glow, canvas { position: absolute; inset: 0; width: 100%; height: 100% }
.glow:empty {
  box-shadow: inset 0 0 10px 2px #2563ebcc, inset 0 0 40px 6px #a855f780;
  animation: breathe 1.65s ease-in-out infinite alternate;
}
@keyframes breathe { to { opacity: 0.55 } }

.cursor {
  position: absolute; left: 0; top: 0; translate: 50vw 60vh;
  filter: drop-shadow(0 2px 3px #0007); transition: translate 0.35s cubic-bezier(0.3, 0.7, 0.2, 1);
}
.cursor::before, .cursor::after { content: ""; position: absolute }
.cursor::before { width: 26px; height: 26px; background: #fff; clip-path: polygon(0 0, 100% 38%, 60% 60%, 38% 100%) }
.cursor::after {
  left: 3.5px; top: 3.5px; width: 18px; height: 18px;
  background: linear-gradient(135deg, #2563eb, #a855f7); clip-path: polygon(0 0, 100% 38%, 56% 56%, 38% 100%);
}

.bar {
  position: absolute; left: 50%; top: 0; display: flex; gap: 12px; align-items: center; padding: 6px 6px 6px 16px;
  border-radius: 22px; color: #fff; background: #171a21; box-shadow: 0 0 0 1px #fff3, 0 6px 20px #0005;
  font: 500 13px/20px system-ui, sans-serif; white-space: nowrap;
}
[data-place=bottom] { translate: -50% calc(100vh - 100% - 24px) }
[data-place=middle] { translate: -50% calc(50vh - 50%) }
[data-place=top] { translate: -50% 24px }
[data-text]::after { content: attr(data-text) }
.stop {
  display: flex; gap: 7px; align-items: center; padding: 5px 14px 5px 12px; border-radius: 16px;
  color: #171a21; background: #fff; font-weight: 600; cursor: pointer; pointer-events: auto;
}
.stop:hover { background: #ffdad6 }
.stop::before { content: ""; width: 10px; height: 10px; border-radius: 2px; background: #d92d20 }

@media (prefers-reduced-motion: reduce) { .glow:empty, .cursor { animation: none; transition: none } }`;
