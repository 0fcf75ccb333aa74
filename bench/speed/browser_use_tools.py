"""Serves browser-use's page tools over standard input and output, one JSON line at a time."""

import asyncio
import json
import sys

from browser_use import BrowserSession  # type: ignore[import-not-found]
from browser_use.browser import events  # type: ignore[import-not-found]


async def main(cdp_url: str) -> None:
    session = BrowserSession(
        cdp_url=cdp_url,
        minimum_wait_page_load_time=0,
        wait_for_network_idle_page_load_time=0,
        wait_between_actions=0,
        highlight_elements=False,
        enable_default_extensions=False,
    )
    await session.start()
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        if "url" in request:
            await session.event_bus.dispatch(events.NavigateToUrlEvent(url=request["url"]))
        if "click" in request:
            node = await session.get_dom_element_by_index(int(request["click"]))
            await session.event_bus.dispatch(events.ClickElementEvent(node=node))
        for index, text in request.get("fields", []):
            node = await session.get_dom_element_by_index(int(index))
            await session.event_bus.dispatch(events.TypeTextEvent(node=node, text=text))
        state = await session.get_browser_state_summary(include_screenshot=False)
        print(json.dumps(state.dom_state.llm_representation()), flush=True)


asyncio.run(main(sys.argv[1]))
