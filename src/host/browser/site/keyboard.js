// Brings a phone's keyboard up, by way of a text field that cannot be seen.
//
// Such a keyboard reports no keys, and rewrites whole words as it corrects them. So what was typed is
// found by comparing the field's text with what it was.

/** The field starts with this, so that Backspace has something to take. */
const PADDING = " ".repeat(64);
const PASSED_KEYS = ["Enter", "Escape", "Tab", "Delete", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

export class PhoneKeyboard {
  #isWanted = false;
  #wasTouched = false;
  #known = PADDING;

  /**
   * @param {HTMLTextAreaElement} field
   * @param {HTMLCanvasElement} canvas
   * @param {(event: object) => void} send
   */
  constructor(field, canvas, send) {
    this.field = field;
    this.canvas = canvas;
    this.send = send;
    field.addEventListener("input", (event) => this.#takeText(/** @type {InputEvent} */ (event).isComposing));
    field.addEventListener("keydown", (event) => {
      if (PASSED_KEYS.includes(event.key)) {
        event.preventDefault();
        send({ Pressed: event.key });
      }
    });
    canvas.addEventListener("pointerdown", (event) => (this.#wasTouched = event.pointerType !== "mouse"));
    // iOS shows its keyboard only for a focus that is taken during a touch.
    canvas.addEventListener("touchend", (event) => {
      // Or a click would follow, and give the canvas the focus back.
      if (event.cancelable) {
        event.preventDefault();
      }
      this.#moveFocus();
    });
    // The program would take the canvas's loss of focus for the whole window's, and end the typing.
    const hideFromProgram = (/** @type {FocusEvent} */ event) => {
      if (event.target === canvas && event.relatedTarget === field) {
        event.stopPropagation();
      }
    };
    addEventListener("blur", hideFromProgram, { capture: true });
  }

  /** @param {boolean} isWanted */
  want(isWanted) {
    if (isWanted !== this.#isWanted) {
      this.#isWanted = isWanted;
      // Not from inside the program's own frame, which a change of focus would call again.
      queueMicrotask(() => this.#moveFocus());
    }
  }

  #moveFocus() {
    if (this.#isWanted && this.#wasTouched) {
      this.#clear();
      this.canvas.focus({ preventScroll: true });
      this.field.focus({ preventScroll: true });
    } else if (this.#wasTouched) {
      this.canvas.focus({ preventScroll: true });
    }
  }

  #clear() {
    this.field.value = PADDING;
    this.#known = PADDING;
  }

  /** @param {boolean} isComposing */
  #takeText(isComposing) {
    const before = [...this.#known];
    const now = [...this.field.value];
    let shared = 0;
    while (shared < before.length && before[shared] === now[shared]) {
      shared += 1;
    }
    this.send({ Typed: { deleted: before.length - shared, text: now.slice(shared).join("") } });
    this.#known = this.field.value;
    if (!isComposing && now.length < PADDING.length) {
      this.#clear();
    }
  }
}
