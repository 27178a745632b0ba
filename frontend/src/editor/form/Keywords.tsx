import { X } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { useTranslation } from "react-i18next";

import { IconButton } from "../../ui/Button";

interface Props {
  label: string;
  "data-field"?: string;
  value: string[];
  onChange: (keywords: string[]) => void;
}

const tidy = (words: string[]) => words.map((word) => word.trim()).filter(Boolean);

/** The word being typed is the list's last already, so it is saved and previewed like any text. */
export function Keywords({ label, value, onChange, "data-field": address }: Props) {
  const { t } = useTranslation();
  const id = useId();
  const [typing, setTyping] = useState(false);
  const finished = typing ? value.slice(0, -1) : value;
  const word = typing ? (value.at(-1) ?? "") : "";

  const type = (text: string) => {
    const words = text.split(/[,，、]/);
    const last = words.pop()?.trimStart() ?? "";
    setTyping(last !== "");
    onChange([...finished, ...tidy(words), ...(last ? [last] : [])]);
  };
  const finish = () => typing && type(`${word},`);
  const onKeyDown = (event: KeyboardEvent) => {
    // An input method uses these keys to compose Chinese.
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") finish();
    if (event.key === "Backspace" && !typing && value.length > 0) {
      event.preventDefault();
      setTyping(true);
    }
  };
  return (
    <div className="field wide" data-field={address}>
      <label htmlFor={id}>{label}</label>
      <div className="box keywords">
        {finished.map((keyword, index) => (
          <span key={index} className="chip">
            {keyword}
            <IconButton
              icon={X}
              label={t("rows.remove", { name: keyword })}
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </span>
        ))}
        <input
          id={id}
          autoComplete="off"
          enterKeyHint="enter"
          placeholder={t("form.keywordPrompt")}
          value={word}
          onChange={({ target }) => type(target.value)}
          onKeyDown={onKeyDown}
          onBlur={finish}
        />
      </div>
    </div>
  );
}
