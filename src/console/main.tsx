import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { Reference } from "./reference/reference.tsx";
import { applyStoredTheme } from "./theme.tsx";

applyStoredTheme();
const root = document.getElementById("root");
if (root) createRoot(root).render(location.pathname === "/docs" ? <Reference /> : <App />);
