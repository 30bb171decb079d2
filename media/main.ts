import './toolkit';
