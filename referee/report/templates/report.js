const views = [...document.querySelectorAll("script.game")].map((node) => JSON.parse(node.textContent));
document.getElementById("report").append(views.length === 1 ? gameSection(views[0]) : archiveSection(views, gameSection));
if (views.length === 1 && views[0].names) document.title = `Referee: ${views[0].names}`;
