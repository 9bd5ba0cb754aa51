// What a user does and sees in a flame graph. Clicks go to whatever is drawn at the place, as real ones do.
const said = [];
const say = (...values) => said.push(values.join(' '));
const boxes = () => [...document.querySelectorAll('#frames > svg')];
const nameOf = box => box.querySelector('title').textContent.replace(/ \([^(]*$/, '');
const frameNamed = name => boxes().find(box => nameOf(box) == name).querySelector('rect');
const searchBox = () => document.querySelector('input');
const reset = document.getElementById('reset'), details = document.getElementById('details');

function drawnAt(element) {
	const {left, top, width, height} = element.getBoundingClientRect();
	return document.elementFromPoint(left + width / 2, top + height / 2);
}

const isShown = element => drawnAt(element) == element;
const click = element => drawnAt(element).dispatchEvent(new MouseEvent('click', {bubbles: true}));
const hover = element => drawnAt(element).dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));
const press = key => (document.activeElement ?? window).dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));

function type(text) {
	document.activeElement.value = text;
	document.activeElement.dispatchEvent(new Event('input'));
}

// The label and the pixels of each frame that can be seen.
function widths() {
	const rects = boxes().map(box => box.querySelector('rect')).filter(isShown);
	return rects.map(rect => `${rect.nextSibling.textContent}=${Math.round(rect.getBoundingClientRect().width)}`).join(' ');
}

function found() {
	const isMarked = rect => getComputedStyle(rect).fill.replaceAll(' ', '') != rect.getAttribute('fill');
	const marked = boxes().filter(box => isMarked(box.querySelector('rect')));
	return `${document.getElementById('matched').textContent} [${marked.map(nameOf)}]`;
}

function report(steps) {
	try {
		steps();
	} catch (error) {
		say(error);
	}
	document.documentElement.append(said.map(line => `\nSAID ${line}`).join('') + '\n');
}
