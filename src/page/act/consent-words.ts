// English, German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages, Polish, Czech, Turkish, Russian,
// Chinese, Japanese and Korean.

const anyOf = (...words: string[]): RegExp => new RegExp(words.join("|"), "iu");
const wholly = (...words: string[]): RegExp => new RegExp(`^(${words.join("|")})[.!]?$`, "iu");

export const TOPIC = anyOf(
  "cookie|tracker|tracking|traceur|ciasteczk|kakor|eväste|informasjonskaps|çerez|куки|クッキー|쿠키",
  "we and our (\\d+ )?partners|(value|respect|care about) your privacy|wir und unsere (\\d+ )?partner|nous et nos (\\d+ )?partenaires",
  "access information on a device|personali[sz]ed ad|personalisierte (werbung|anzeigen)|publicités? personnalis",
);

/** Sets a cookie notice apart from a dialog about biscuits. */
export const PURPOSE = anyOf(
  "privacy|consent|advert|\\bads\\b|analy|measure|experience|personali|partner|statist|marketing|website|(this|our) site|necessary|essential",
  "(use|uses|using|accept|allow|reject|decline)( \\w+)? cookies|cookie (policy|settings|notice|preferences)",
  "cookies (help|enable|are used|are stored)|(use|set|store|place)s? (\\w+ )?cookies|improve|our services",
  "datenschutz|einwillig|werbung|verwende|nutz|utilis|utiliz|usamos|privacidad|publici|gebruik|använd|bruge|bruker|käyt",
  "używ|prywatno|použív|kullan|использ|使用|隐私|隱私|利用|사용",
);

export const REJECT = anyOf(
  "^(reject|(i )?decline|refuse|deny|disagree|disallow|opt.out|no,? thanks|(i )?(do not|don't) (accept|agree|allow|consent))",
  "(necessary|essential|required|functional)( cookies)? only|only( \\w+)? (necessary|essential|required)|^(strictly )?(necessary|essential)$",
  "(accept|use|allow) (strictly )?(necessary|essential|required)|without (accepting|agreeing|consent)",
  "ablehnen|verweigern|nur .*(notwendig|essen[zt]iell|erforderlich)|nicht (einverstanden|zustimmen)|ohne (einwilligung|zustimmung)",
  "refuse|rejeter|sans accepter|(seulement|uniquement).*(nécessaire|essentiel)|(nécessaires|essentiels) uniquement",
  "rechaz|denegar|no acepto|sin aceptar|s[oó]lo .*(necesari|esencial|necessari|essenzial)|rifiut|senza accettare",
  "rejeit|recus|não aceito|apenas .*(necessári|essencia)|weiger|afwijzen|niet akkoord|alleen .*(noodzakelijk|functione)",
  "avvisa|avböj|^neka|afvis|avvis|avslå|(endast|kun|bare) nödv|(kun|bare) nødv|hylkää|vain välttä",
  "odrzu|tylko niezbędne|nie zgadzam|odmítn|pouze nezbytné|reddet|отклон|отказ|только необходим",
  "拒绝|拒絕|不同意|仅.*必要|僅.*必要|拒否|同意しない|必要.*のみ|거부|필수.*만",
);

/** A refusal that costs money is not one to make for the user. */
export const PAYING = anyOf("subscri|\\bpay|abonn|\\babo\\b|suscri|abbona|[€$£]");

export const MANAGE = anyOf(
  "manage|settings|preferences|customi[sz]e|options|choices|einstellungen|anpassen|verwalten|paramètr|personnalis|gérer",
  "configur|personaliz|gesti|preferen|instellingen|beheren|inställningar|indstillinger|ustawienia|настро|设置|設定|설정",
);

export const SAVE = anyOf(
  "^(save|confirm)|(allow|accept) select|speichern|auswahl|enregistrer|valider|guardar|salva|conferma|opslaan|spara|zapisz|сохран|保存|저장",
);

export const ACKNOWLEDGE = wholly(
  "ok|okay|ok,? got it|got it|close|dismiss|understood|i understand|[x×✕✖]|schließen|verstanden|alles klar|fermer|j'ai compris|compris",
  "cerrar|entendido|chiudi|ho capito|fechar|entendi|sluiten|begrepen|stäng|zamknij|rozumiem|закрыть|понятно|关闭|我?知道了|閉じる|닫기|확인",
);

export const ACCEPT = anyOf(
  "accept|agree|allow|consent|continue|akzeptier|zustimm|einverstanden|erlauben|annehmen|d'accord|autoriser|acept|accett|acconsent|aceit|concord",
  "akkoord|toestaan|godkänn|godta|hyväksy|akceptuj|zgadzam|přijm|souhlas|kabul|принять|соглас|同意|接受|承諾|동의|허용",
);
